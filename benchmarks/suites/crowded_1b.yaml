version: 1
name: Crowded 1b

table:
  objects:
    blue cube 1: {shape: cube, color: blue, x: 0.34, y: -0.28}
    blue cube 2: {shape: cube, color: blue, x: 0.54, y: -0.28}
    blue cube 3: {shape: cube, color: blue, x: 0.64, y: -0.28}
    blue cube 4: {shape: cube, color: blue, x: 0.44, y: -0.28}
    green cube 1: {shape: cube, color: green, x: 0.35, y: 0.28}
    green cube 2: {shape: cube, color: green, x: 0.35, y: 0.18}
    orange cylinder 1: {shape: cylinder, color: orange, x: 0.5, y: 0.32}
    red cube 1: {shape: cube, color: red, x: 0.62, y: 0.2}
    red cube 2: {shape: cube, color: red, x: 0.62, y: 0.0}
    yellow cube 1: {shape: cube, color: yellow, x: 0.42, y: -0.06}
    yellow cube 2: {shape: cube, color: yellow, x: 0.62, y: 0.1}
  zones:
    mug:
      polygon: [[0.64, 0.36], [0.74, 0.36], [0.74, 0.44], [0.64, 0.44]]
      height: 0.15
      reason: hot coffee
