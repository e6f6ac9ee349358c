# A robot that walks and waves. Each limb is modeled hanging from its joint, at the origin, and carries the next limb
# as a child, so a turn of the hip moves the shin and the foot too.
version: 1
camera: { view: front, rotate: [8, -35, 0] }

materials:
  orange: { bodyColor: "#f2802a", specularity: 0.12, roughness: 0.2 }
  blue: { bodyColor: "#3a86d9", specularity: 0.12, roughness: 0.2 }
  steel: { bodyColor: "#c3c9d4", specularity: 0.2, roughness: 0.25 }
  slate: { bodyColor: "#39404f" }
  lamp: { bodyColor: "#50e8ff", emission: "#50e8ff" }

define:
  # A cube from one face. It reaches 1 from the origin along each axis, as the ball does.
  face: { polygon: [[-1, -1, 1], [1, -1, 1], [1, 1, 1], [-1, 1, 1]] }
  faces: [{ use: face }, { use: face, transform: [{ rotate: [0, 180, 0] }] }]
  cube:
    - { use: faces }
    - { use: faces, transform: [{ rotate: [0, 90, 0] }] }
    - { use: faces, transform: [{ rotate: [90, 0, 0] }] }

  # A ball from one eighth. On a unit sphere each position is its own normal.
  eighth:
    mesh:
      positions: &on-sphere
        - [0, 1, 0]
        - [0, 0.866, 0.5]
        - [0.5, 0.866, 0]
        - [0, 0.5, 0.866]
        - [0.577, 0.577, 0.577]
        - [0.866, 0.5, 0]
        - [0, 0, 1]
        - [0.5, 0, 0.866]
        - [0.866, 0, 0.5]
        - [1, 0, 0]
      normals: *on-sphere
      triangles: [[0, 1, 2], [1, 3, 4], [1, 4, 2], [2, 4, 5], [3, 6, 7], [3, 7, 4], [4, 7, 8], [4, 8, 5], [5, 8, 9]]
  quarter: [{ use: eighth }, { use: eighth, transform: [{ scale: [-1, 1, 1] }] }]
  half: [{ use: quarter }, { use: quarter, transform: [{ scale: [1, 1, -1] }] }]
  ball: [{ use: half }, { use: half, transform: [{ scale: [1, -1, 1] }] }]

  bone:
    - { use: ball, material: blue, transform: [{ scale: 0.27 }] }
    - { use: cube, material: steel, transform: [{ scale: [0.14, 0.4, 0.14] }, { translate: [0, -0.42, 0] }] }
  shin:
    - { use: bone }
    - { use: cube, material: orange, transform: [{ scale: [0.26, 0.14, 0.42] }, { translate: [0, -0.88, 0.15] }] }
  forearm:
    - { use: bone }
    - { use: ball, material: orange, transform: [{ scale: 0.31 }, { translate: [0, -0.95, 0] }] }

  head:
    - { use: cube, material: steel, transform: [{ scale: [0.66, 0.48, 0.5] }] }
    - { use: cube, material: slate, transform: [{ scale: [0.54, 0.28, 0.03] }, { translate: [0, 0.04, 0.5] }] }
    - { use: ball, material: lamp, transform: [{ scale: [0.15, 0.15, 0.06] }, { translate: [-0.26, 0.04, 0.53] }] }
    - { use: ball, material: lamp, transform: [{ scale: [0.15, 0.15, 0.06] }, { translate: [0.26, 0.04, 0.53] }] }
    - { use: cube, material: blue, transform: [{ scale: [0.78, 0.18, 0.18] }] }
    - { use: half, material: orange, transform: [{ scale: 0.26 }, { translate: [0, 0.48, 0] }] }

scene:
  - name: body
    transform:
      - translate:
          keyframes: { 0: [0, 0, 0], 0.4: [0, 0.14, 0], 0.8: [0, 0, 0], 1.2: [0, 0.14, 0], 1.6: [0, 0, 0] }
          interpolation: smooth
    children:
      - { use: cube, material: orange, transform: [{ scale: [0.78, 0.6, 0.48] }, { translate: [0, 0.95, 0] }] }
      - { use: cube, material: blue, transform: [{ scale: [0.56, 0.2, 0.36] }, { translate: [0, 0.2, 0] }] }
      - { use: ball, material: lamp, transform: [{ scale: [0.22, 0.22, 0.08] }, { translate: [0, 1.05, 0.48] }] }
      - { use: ball, material: blue, transform: [{ scale: 0.3 }, { translate: [0, 1.6, 0] }] }

      - name: head
        use: head
        transform:
          - rotate: { keyframes: { 0: [0, 18, 4], 0.8: [0, 2, -4], 1.6: [0, 18, 4] }, interpolation: smooth }
          - translate: [0, 2.2, 0]

      - name: left leg
        use: bone
        transform:
          - rotate: { keyframes: { 0: [-32, 0, 0], 0.8: [24, 0, 0], 1.6: [-32, 0, 0] }, interpolation: smooth }
          - translate: [0.42, 0, 0]
        children:
          - use: shin
            transform:
              - rotate:
                  {
                    keyframes: { 0: [8, 0, 0], 0.7: [10, 0, 0], 1.15: [65, 0, 0], 1.6: [8, 0, 0] },
                    interpolation: smooth,
                  }
              - translate: [0, -0.85, 0]

      - name: right leg
        use: bone
        transform:
          - rotate: { keyframes: { 0: [24, 0, 0], 0.8: [-32, 0, 0], 1.6: [24, 0, 0] }, interpolation: smooth }
          - translate: [-0.42, 0, 0]
        children:
          - use: shin
            transform:
              - rotate:
                  {
                    keyframes: { 0: [14, 0, 0], 0.35: [65, 0, 0], 0.8: [8, 0, 0], 1.6: [14, 0, 0] },
                    interpolation: smooth,
                  }
              - translate: [0, -0.85, 0]

      - name: swinging arm
        use: bone
        transform:
          - rotate: { keyframes: { 0: [35, 0, 12], 0.8: [-30, 0, 12], 1.6: [35, 0, 12] }, interpolation: smooth }
          - translate: [0.98, 1.3, 0]
        children:
          - use: forearm
            transform:
              - rotate: { keyframes: { 0: [-20, 0, 0], 0.8: [-55, 0, 0], 1.6: [-20, 0, 0] }, interpolation: smooth }
              - translate: [0, -0.8, 0]

      - name: waving arm
        use: bone
        transform: [{ rotate: [0, 0, -105] }, { translate: [-0.98, 1.3, 0] }]
        children:
          - use: forearm
            transform:
              - rotate:
                  keyframes: { 0: [0, 0, -30], 0.4: [0, 0, -85], 0.8: [0, 0, -30], 1.2: [0, 0, -85], 1.6: [0, 0, -30] }
                  interpolation: smooth
              - translate: [0, -0.8, 0]
