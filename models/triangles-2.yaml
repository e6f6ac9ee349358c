# The three triangles, with the light right beside the blue one. Its highlight falls in the middle of the triangle,
# far from every vertex, so `--shading gouraud` misses it.
version: 1
camera: { view: front }
look: { illumination: phong, ambient: 0.1 }
lights:
  - { position: [0, 0, 0.9] }
materials:
  green: { bodyColor: "#2fbf4a", specularity: 0 }
  blue: { bodyColor: "#2f62ff", surfaceColor: white, specularity: 0.4, roughness: 0.15 }
scene:
  - transform:
      - rotate: { keyframes: { 0: [0, 0, 0], 12: [0, 360, 0] } }
    children:
      - name: top
        material: green
        triangle: [[-1.5, 1.05, 0.55], [0.35, 0.25, -0.6], [1.5, 1.2, 0.1]]
      - name: bottom
        material: green
        triangle: [[-1.3, -1.15, -0.6], [1.45, -1, -0.3], [0.7, -0.35, 0.7]]
      - name: blue
        material: blue
        triangle: [[-1.6, -0.75, 0], [1.6, -0.75, 0], [0, 1.35, 0]]
