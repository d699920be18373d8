version: 1
name: Crowded 4a

table:
  objects:
    blue cube 1: {shape: cube, color: blue, x: 0.33, y: -0.14}
    blue cube 2: {shape: cube, color: blue, x: 0.64, y: 0.14}
    green cube 1: {shape: cube, color: green, x: 0.33, y: 0.16}
    green cube 2: {shape: cube, color: green, x: 0.67, y: -0.16}
    green cube 3: {shape: cube, color: green, x: 0.33, y: 0.26}
    red cube 1: {shape: cube, color: red, x: 0.5, y: -0.21}
    red cube 2: {shape: cube, color: red, x: 0.5, y: -0.01}
    red cube 3: {shape: cube, color: red, x: 0.5, y: -0.31}
    red cube 4: {shape: cube, color: red, x: 0.5, y: -0.11}
    yellow cube 1: {shape: cube, color: yellow, x: 0.64, y: 0.24}
    yellow cube 2: {shape: cube, color: yellow, x: 0.43, y: 0.26}
  places:
    mat: {x: 0.33, y: -0.33}
