# The three triangles under Cook-Torrance illumination. The green ones differ in roughness, which changes nothing, as
# neither is specular. The blue one runs from rough on the left to smooth on the right, which its highlight shows.
version: 1
camera: { view: front }
look: { illumination: cook-torrance, ambient: 0.1 }
lights:
  - { direction: [0, 0, 1], space: screen }
materials:
  rough-green: { bodyColor: "#2fbf4a", specularity: 0, roughness: 0.9 }
  smooth-green: { bodyColor: "#2fbf4a", specularity: 0, roughness: 0.05 }
  blue: { bodyColor: "#2f62ff", surfaceColor: "#808080", specularity: 0.4 }
scene:
  - transform:
      - rotate: { keyframes: { 0: [0, 0, 0], 12: [0, 360, 0] } }
    children:
      - name: top
        material: rough-green
        triangle: [[-1.5, 1.05, 0.55], [0.35, 0.25, -0.6], [1.5, 1.2, 0.1]]
      - name: bottom
        material: smooth-green
        triangle: [[-1.3, -1.15, -0.6], [1.45, -1, -0.3], [0.7, -0.35, 0.7]]
      - name: blue
        material: blue
        triangle:
          - { position: [-1.6, -0.75, 0], roughness: 0.5 }
          - { position: [1.6, -0.75, 0], roughness: 0.03 }
          - { position: [0, 1.35, 0], roughness: 0.265 }
