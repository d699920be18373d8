version: 1
name: Crowded 2a

table:
  objects:
    blue cube 1: {shape: cube, color: blue, x: 0.44, y: -0.3}
    blue cube 2: {shape: cube, color: blue, x: 0.34, y: 0.28}
    green cube 1: {shape: cube, color: green, x: 0.64, y: 0.0}
    green cube 2: {shape: cube, color: green, x: 0.64, y: 0.1}
    green cube 3: {shape: cube, color: green, x: 0.64, y: -0.1}
    green cube 4: {shape: cube, color: green, x: 0.64, y: -0.2}
    red cube 1: {shape: cube, color: red, x: 0.34, y: -0.2}
    red cube 2: {shape: cube, color: red, x: 0.54, y: 0.29}
    red cube 3: {shape: cube, color: red, x: 0.34, y: -0.3}
    yellow cube 1: {shape: cube, color: yellow, x: 0.34, y: 0.18}
    yellow cube 2: {shape: cube, color: yellow, x: 0.45, y: -0.02}
  zones:
    laptop:
      polygon: [[0.62, -0.44], [0.74, -0.44], [0.74, -0.36], [0.62, -0.36]]
      height: 0.15
      reason: it is fragile
