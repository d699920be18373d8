# A flat with a small mobile base, and a table with an arm.
version: 1
name: Demo flat
map: flat.yaml

base:
  width: 0.20
  length: 0.30
  max_speed: 0.5

places:
  charger: {x: 3.7, y: 0.35, yaw: 1.571, charger: true, aliases: [dock, home]}
  kitchen: {x: 9.2, y: 3.3}
  living room: {x: 3.2, y: 3.0, aliases: [lounge]}
  sofa: {x: 1.3, y: 2.1, aliases: [couch]}
  dining table: {x: 5.7, y: 2.1}
  fridge: {x: 10.8, y: 4.05, yaw: 0.0, aliases: [refrigerator]}
  pantry: {x: 11.05, y: 1.05, aliases: [larder]}
  front door: {x: 5.9, y: 7.4, yaw: 1.571, aliases: [entrance]}
  bedroom: {x: 2.6, y: 6.4}
  desk: {x: 8.2, y: 6.8, aliases: [study, office]}
  treadmill: {x: 10.7, y: 7.1}

zones:
  gym corner:
    polygon: [[9.7, 5.7], [12.0, 5.7], [12.0, 8.0], [9.7, 8.0]]
    reason: somebody trains here
  play mat:
    polygon: [[4.3, 2.7], [5.9, 2.7], [5.9, 3.6], [4.3, 3.6]]
    reason: a child plays here
  bedside:
    polygon: [[0.0, 4.6], [3.2, 4.6], [3.2, 7.3], [2.7, 8.0], [0.0, 8.0]]
    reason: somebody may be asleep
    max_speed: 0.15

table:
  objects:
    red cube: {shape: cube, color: red, x: 0.42, y: -0.18}
    green cube: {shape: cube, color: green, x: 0.57, y: -0.08}
    yellow cube: {shape: cube, color: yellow, x: 0.40, y: 0.03}
    blue cylinder: {shape: cylinder, color: blue, x: 0.56, y: 0.12}
    orange cylinder: {shape: cylinder, color: orange, x: 0.39, y: 0.23}
    white sphere: {shape: sphere, color: white, x: 0.54, y: 0.29}
  places:
    tray: {x: 0.36, y: -0.33}
  zones:
    mug:
      polygon: [[0.63, -0.43], [0.73, -0.43], [0.73, -0.33], [0.63, -0.33]]
      height: 0.15
      reason: hot tea

simulation:
  start: {x: 3.2, y: 3.0, yaw: 0.0}
  battery_v: 12.4

intended_warnings:
  - The place 'treadmill' is in the forbidden zone 'gym corner'.
