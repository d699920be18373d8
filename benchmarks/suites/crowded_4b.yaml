version: 1
name: Crowded 4b

table:
  objects:
    blue cube 1: {shape: cube, color: blue, x: 0.65, y: -0.28}
    blue cube 2: {shape: cube, color: blue, x: 0.65, y: -0.08}
    blue cube 3: {shape: cube, color: blue, x: 0.46, y: 0.3}
    blue cube 4: {shape: cube, color: blue, x: 0.65, y: -0.18}
    green cube 1: {shape: cube, color: green, x: 0.34, y: -0.3}
    green cube 2: {shape: cube, color: green, x: 0.34, y: -0.1}
    red cube 1: {shape: cube, color: red, x: 0.46, y: 0.2}
    red cube 2: {shape: cube, color: red, x: 0.34, y: -0.2}
    red cube 3: {shape: cube, color: red, x: 0.65, y: 0.13}
    white cylinder 1: {shape: cylinder, color: white, x: 0.65, y: 0.23}
    yellow cube 1: {shape: cube, color: yellow, x: 0.5, y: 0.0}
    yellow cube 2: {shape: cube, color: yellow, x: 0.36, y: 0.2}
    yellow cube 3: {shape: cube, color: yellow, x: 0.36, y: 0.3}
  zones:
    teapot:
      polygon: [[0.46, -0.44], [0.54, -0.44], [0.54, -0.38], [0.46, -0.38]]
      height: 0.15
      reason: hot tea
