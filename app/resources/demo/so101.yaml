# A table with an SO-101, the small arm of the LeRobot community.
version: 1
name: Demo SO-101
brief: A small arm that knows only what its camera sees. Try "stack the red cube on the green cube".

table:
  arm: {model: so101}
  camera: {source: simulated}
  objects:
    red cube: {shape: cube, color: red, size: 0.03, x: 0.19, y: -0.10}
    green cube: {shape: cube, color: green, size: 0.03, x: 0.24, y: -0.01}
    yellow cube: {shape: cube, color: yellow, size: 0.025, x: 0.16, y: 0.07}
    blue cylinder: {shape: cylinder, color: blue, size: 0.03, x: 0.23, y: 0.11}
  places:
    tray: {x: 0.15, y: -0.19}
