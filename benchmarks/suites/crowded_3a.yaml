version: 1
name: Crowded 3a

table:
  objects:
    blue cube 1: {shape: cube, color: blue, x: 0.54, y: 0.3}
    blue cube 2: {shape: cube, color: blue, x: 0.35, y: -0.1}
    blue cube 3: {shape: cube, color: blue, x: 0.54, y: 0.2}
    green cube 1: {shape: cube, color: green, x: 0.35, y: 0.1}
    green cube 2: {shape: cube, color: green, x: 0.58, y: -0.04}
    red cube 1: {shape: cube, color: red, x: 0.35, y: -0.2}
    red cube 2: {shape: cube, color: red, x: 0.35, y: 0.0}
    red cube 3: {shape: cube, color: red, x: 0.35, y: 0.2}
    yellow cube 1: {shape: cube, color: yellow, x: 0.65, y: -0.28}
    yellow cube 2: {shape: cube, color: yellow, x: 0.55, y: -0.28}
    yellow cube 3: {shape: cube, color: yellow, x: 0.64, y: 0.2}
  places:
    tray: {x: 0.4, y: -0.36}
