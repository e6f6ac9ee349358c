# Uses every key of version 1. Files like this one exist, so it is never edited to suit the reader.
version: 1
up: y
duration: 4
camera: { view: front, rotate: [10, 20, 30], zoom: 1.5, pan: [0.1, -0.2], eye: 6, ortho: true, fit: turn }
look:
  {
    style: edges,
    shading: gouraud,
    illumination: phong,
    ambient: 0.25,
    background: black,
    plain: true,
    shadows: false,
    occlusion: false,
    outlines: false,
    ground: true,
  }
materials:
  glass: { bodyColor: "#ff0000", surfaceColor: lime, specularity: 0.5, roughness: 0.125, emission: blue, opacity: 0.75 }
lights:
  - { direction: [0, 0, 1], space: screen }
  - position: { keyframes: { 0: [0, 0, 0], 2: [4, 0, 0] }, interpolation: smooth }
    color: { keyframes: { 0: red, 1: blue }, interpolation: step }
    intensity: 2
    space: scene
define:
  tile:
    polygon: [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]
  pair:
    - use: tile
    - { use: tile, transform: [{ translate: [0, 0, 1] }] }
scene:
  - { name: pair, use: pair, material: glass }
  - transform: [{ scale: [2, 1, 1] }, { rotate: [0, 90, 0] }, { translate: [0, 0, 3] }]
    children:
      - use: tile
  - transform:
      - scale: 2
      - shear: { xy: 0.5, xz: 0, yx: 0, yz: 0, zx: 0, zy: 0 }
      - matrix: [[1, 0, 0, 10], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]
    use: tile
  - transform:
      - translate: { keyframes: { 0: [0, 0, 0], 2: [0, -8, 0] }, interpolation: linear }
    mesh:
      positions: [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
      normals: [0, 0, 1, 0, 0, 1, 0, 0, 1]
      bodyColors: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
      triangles: [[0, 1, 2]]
      lines: [0, 1]
      points: [2]
  - { model: box.obj, up: z }
  - triangle:
      - {
          position: [0, 0, 1],
          normal: [0, 0, 1],
          bodyColor: blue,
          surfaceColor: white,
          specularity: 0.6,
          roughness: 0.1,
        }
      - [1, 0, 1]
      - [0, 1, 1]
  - { line: [[0, 0, 0], [0, 2, 0], [1, 2, 0]], material: { bodyColor: yellow } }
  - point: [0, 5, 0]
