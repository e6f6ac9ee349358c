# The three triangles under Cook-Torrance illumination. The green ones differ in roughness, which changes nothing, as
# neither is specular. The blue one runs from rough on the left to smooth on the right, which its highlight shows.
version: 1
camera: { view: front, eye: 3 }
look: { illumination: cook-torrance, ambient: 0, shadows: false, occlusion: false, outlines: false }
lights:
  - { direction: [0, 0, 1], space: screen }
materials:
  rough-green: { bodyColor: "#2fbf4a", specularity: 0, roughness: 0.9 }
  smooth-green: { bodyColor: "#2fbf4a", specularity: 0, roughness: 0.05 }
  blue: { bodyColor: "#2f62ff", surfaceColor: "#505050", specularity: 0.25 }
scene:
  # The turn slows where the blue triangle faces the viewer.
  - transform:
      - rotate: { keyframes: { 0: [0, 0, 0], 6: [0, 180, 0], 12: [0, 360, 0] }, interpolation: smooth }
    children:
      - name: top
        material: rough-green
        triangle: [[-1.7, 1.25, -0.5], [-0.55, 0.4, 0.45], [1.5, 0.95, -0.15]]
      - name: bottom
        material: smooth-green
        triangle: [[-1.2, -1.3, -0.55], [1.5, -1.15, -0.3], [0.55, -0.45, 0.4]]
      - name: blue
        material: blue
        triangle:
          - { position: [-1.6, -0.9, 0], roughness: 0.2 }
          - { position: [1.6, -0.9, 0], roughness: 0.02 }
          - { position: [0, 1.5, 0], roughness: 0.11 }
