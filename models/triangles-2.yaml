# The three triangles, with the light right beside the blue one. Its highlight falls in the middle of the triangle,
# far from every vertex, so `--shading gouraud` misses it.
version: 1
camera: { view: front, eye: 3 }
look: { illumination: phong, ambient: 0.05, shadows: false, occlusion: false, outlines: false }
lights:
  - { position: [0, 0, 1.2], intensity: 1.8 }
materials:
  green: { bodyColor: "#38e058", specularity: 0 }
  blue: { bodyColor: "#2f62ff", surfaceColor: white, specularity: 0.5, roughness: 0.15 }
scene:
  # The turn slows where the blue triangle faces the viewer.
  - transform:
      - rotate: { keyframes: { 0: [0, 0, 0], 6: [0, 180, 0], 12: [0, 360, 0] }, interpolation: smooth }
    children:
      - name: top
        material: green
        triangle: [[-1.7, 1.25, -0.5], [-0.55, 0.4, 0.45], [1.5, 0.95, -0.15]]
      - name: bottom
        material: green
        triangle: [[-1.2, -1.3, -0.55], [1.5, -1.15, -0.3], [0.55, -0.45, 0.4]]
      - name: blue
        material: blue
        triangle: [[-1.6, -0.9, 0], [1.6, -0.9, 0], [0, 1.5, 0]]
