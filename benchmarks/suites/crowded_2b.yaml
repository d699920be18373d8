version: 1
name: Crowded 2b

table:
  objects:
    blue cube 1: {shape: cube, color: blue, x: 0.62, y: -0.2}
    blue cube 2: {shape: cube, color: blue, x: 0.34, y: -0.1}
    blue cube 3: {shape: cube, color: blue, x: 0.34, y: 0.1}
    green cube 1: {shape: cube, color: green, x: 0.52, y: -0.2}
    green cube 2: {shape: cube, color: green, x: 0.34, y: 0.0}
    red cube 1: {shape: cube, color: red, x: 0.46, y: 0.28}
    red cube 2: {shape: cube, color: red, x: 0.56, y: 0.28}
    red cube 3: {shape: cube, color: red, x: 0.36, y: 0.28}
    white sphere 1: {shape: sphere, color: white, x: 0.34, y: -0.31}
    yellow cube 1: {shape: cube, color: yellow, x: 0.64, y: 0.08}
    yellow cube 2: {shape: cube, color: yellow, x: 0.62, y: -0.3}
    yellow cube 3: {shape: cube, color: yellow, x: 0.52, y: -0.3}
  places:
    plate: {x: 0.49, y: 0.0}
