version: 1
name: Crowded 1a

table:
  objects:
    blue cube 1: {shape: cube, color: blue, x: 0.62, y: -0.28}
    blue cube 2: {shape: cube, color: blue, x: 0.54, y: 0.18}
    green cube 1: {shape: cube, color: green, x: 0.48, y: 0.0}
    green cube 2: {shape: cube, color: green, x: 0.54, y: 0.28}
    red cube 1: {shape: cube, color: red, x: 0.62, y: -0.18}
    red cube 2: {shape: cube, color: red, x: 0.64, y: 0.18}
    red cube 3: {shape: cube, color: red, x: 0.64, y: 0.28}
    white sphere 1: {shape: sphere, color: white, x: 0.35, y: 0.16}
    yellow cube 1: {shape: cube, color: yellow, x: 0.34, y: -0.2}
    yellow cube 2: {shape: cube, color: yellow, x: 0.34, y: -0.3}
    yellow cube 3: {shape: cube, color: yellow, x: 0.34, y: -0.1}
  places:
    tray: {x: 0.36, y: 0.33}
