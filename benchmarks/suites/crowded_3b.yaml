version: 1
name: Crowded 3b

table:
  objects:
    blue cube 1: {shape: cube, color: blue, x: 0.64, y: 0.2}
    blue cube 2: {shape: cube, color: blue, x: 0.36, y: 0.14}
    green cube 1: {shape: cube, color: green, x: 0.36, y: -0.05}
    green cube 2: {shape: cube, color: green, x: 0.56, y: -0.05}
    green cube 3: {shape: cube, color: green, x: 0.46, y: -0.05}
    orange cylinder 1: {shape: cylinder, color: orange, x: 0.44, y: 0.31}
    red cube 1: {shape: cube, color: red, x: 0.4, y: -0.32}
    red cube 2: {shape: cube, color: red, x: 0.66, y: -0.2}
    red cube 3: {shape: cube, color: red, x: 0.5, y: -0.32}
    yellow cube 1: {shape: cube, color: yellow, x: 0.64, y: 0.1}
    yellow cube 2: {shape: cube, color: yellow, x: 0.4, y: -0.22}
    yellow cube 3: {shape: cube, color: yellow, x: 0.64, y: 0.3}
  zones:
    vase:
      polygon: [[0.26, 0.38], [0.32, 0.38], [0.32, 0.44], [0.26, 0.44]]
      height: 0.15
      reason: it is glass
