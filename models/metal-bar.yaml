# Raw ore on the left turns into polished metal on the right, by interpolation alone: every triangle of the surface runs
# the bar's whole length. The left end is a square. The right end is an octagon, and looks round because the normal at
# each of its corners is the average of the two faces that meet there.
version: 1
camera: { view: front, rotate: [18, -33, 6], eye: 6 }
look: { illumination: cook-torrance, ambient: 0.06 }

lights:
  - direction: { keyframes: { 0: [-0.45, 1, 0.3], 2: [-0.45, 0.8, 0.8], 4: [-0.45, 1, 0.3] }, interpolation: smooth }
  - direction: { keyframes: { 0: [-0.4, -0.2, 1], 2: [-0.4, -0.6, 0.8], 4: [-0.4, -0.2, 1] }, interpolation: smooth }
    color: "#dfe9ff"
    intensity: 0.5
  # For the octagon, which faces away from the other two.
  - direction: [1, 0.1, 0]
    color: "#dfe9ff"

define:
  side:
    - polygon:
        - &ore {
            position: [-3, 0.7, -0.7],
            normal: [0, 1, 0],
            bodyColor: "#96431f",
            surfaceColor: "#505050",
            specularity: 0,
            roughness: 0.9,
          }
        - { <<: *ore, position: [-3, 0.7, 0.7] }
        - &metal {
            position: [3, 0.7, 0.29],
            normal: [0, 0.924, 0.383],
            bodyColor: "#8c929c",
            surfaceColor: "#90b4f0",
            specularity: 0.5,
            roughness: 0.13,
          }
        - { <<: *metal, position: [3, 0.7, -0.29], normal: [0, 0.924, -0.383] }
    - name: ore end
      triangle:
        - &ore-end { <<: *ore, position: [-3, 0, 0], normal: [-1, 0, 0] }
        - { <<: *ore-end, position: [-3, 0.7, 0.7] }
        - { <<: *ore-end, position: [-3, 0.7, -0.7] }
    - name: metal end
      polygon:
        - &metal-end { <<: *metal, position: [3, 0, 0], normal: [1, 0, 0] }
        - { <<: *metal-end, position: [3, 0.7, -0.29] }
        - { <<: *metal-end, position: [3, 0.7, 0.29] }
        - { <<: *metal-end, position: [3, 0.29, 0.7] }

  # It starts as a point, on the sharp edge between two sides, and widens into a face of the octagon.
  corner:
    triangle:
      - { <<: *ore, position: [-3, 0.7, 0.7], normal: [0, 0.707, 0.707] }
      - { <<: *metal, position: [3, 0.29, 0.7], normal: [0, 0.383, 0.924] }
      - *metal

  quarter: [{ use: side }, { use: corner }]

scene:
  # After a quarter turn the bar is as it began, so the loop has no seam.
  - transform:
      - rotate: { keyframes: { 0: [0, 0, 0], 4: [90, 0, 0] } }
    children:
      - { use: quarter }
      - { use: quarter, transform: [{ rotate: [90, 0, 0] }] }
      - { use: quarter, transform: [{ rotate: [180, 0, 0] }] }
      - { use: quarter, transform: [{ rotate: [270, 0, 0] }] }
