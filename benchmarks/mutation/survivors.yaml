# Mutants that may live, under the reason why.

"zip(strict=True) only checks that two lengths agree, and they do":
  - "arm_rules.zones: True => False"
  - "grant.seconds: True => False"
  - "route_rules._entering: True => False"
  - "route_rules._too_tight: True => False"
  - "route_rules._spans: True => False"
  - "collision_checking._to_items: True => False"
  - "steps.fulfils: True => False"

"The result is the same, and only the work done differs":
  - "control_loop.run_until: self._closed.wait(TICK_S) => pass"
  - "asking._POLL_S: 0.05 => 0.1"
  - "board.show: self.lock.notify_all() => pass"
  - "trip.advance: self._pilot.last_trip is not self => True"
  - "route_rules.zones: limits.diagonal / 2 => limits.diagonal * 2"
  - "route_rules._spans: not at[ahead].any() => False"
  - "collision_checking._BODY: _FINGER * [1, -1, -1, 1, 1] => _FINGER / [1, -1, -1, 1, 1]"
  - "collision_checking._to_prism: np.maximum => np.minimum"
  - "collision_checking._to_prism: np.maximum => np.minimum #2"
  - "collision_checking._to_prism: bounds == bounds.min(axis=1, keepdims=True) => bounds != bounds.min(axis=1, keepdims=True)"
  - "collision_checking._to_prism: bounds.min => bounds.max"
  - "collision_checking._to_prism: bounds < least[:, None] - 1e-09 => bounds <= least[:, None] - 1e-09"
  - "collision_checking._to_prism: least[:, None] - 1e-09 => least[:, None] + 1e-09"
  - "collision_checking._to_prism: 1e-09 => 2e-09"
  - "collision_checking._to_items: (high - low) / 2 => (high - low) * 2"
  - "collision_checking._to_items: np.abs(axis.T - middle) < half + self._radii => np.abs(axis.T - middle) <= half + self._radii"
  - "collision_checking._to_items: cdist(points, self._positions) - radii[:, None] < bounds + _NEAR => cdist(points, self._positions) - radii[:, None] <= bounds + _NEAR"
  - "collision_checking._to_zones: not self.zones => False"
  - "collision_checking._to_zones: (lows < (right, high, top)).all => (lows < (right, high, top)).any"
  - "collision_checking._to_zones: lows < (right, high, top) => lows <= (right, high, top)"
  - "collision_checking._to_zones: (highs[:, :2] > (left, low)).all => (highs[:, :2] > (left, low)).any"
  - "collision_checking._to_zones: highs[:, :2] > (left, low) => highs[:, :2] >= (left, low)"
  - "collision_checking._to_foot: out.min(axis=1) < _FOOT_RADIUS => out.min(axis=1) <= _FOOT_RADIUS"

"Any value gives the same result: only whether it is finite, or long past, is used":
  - "asking.__init__: 0.0 => 1.0"
  - "pilot.heard_from: state.pose_age_s + state.laser_age_s + state.battery_age_s => state.pose_age_s + state.laser_age_s - state.battery_age_s"
  - "pilot.heard_from: state.pose_age_s + state.laser_age_s => state.pose_age_s - state.laser_age_s"
  - "pilot.heard_from: ages + state.position_deviation => ages - state.position_deviation"
  - "arm_rules._finite: 0.0 => 1.0"

"It differs only where a computed length or time equals its bound, to the last bit or nanometre":
  - "control_loop.run_until: self.time_s >= end => self.time_s > end"
  - "pilot.way_back: start.distance_to(place.x, place.y) <= _SAME_PLACE_M => start.distance_to(place.x, place.y) < _SAME_PLACE_M"
  - "trip._miss: (off := pose.distance_to(end.x, end.y)) > tolerance => (off := pose.distance_to(end.x, end.y)) >= tolerance"
  - "trip._miss: off > tolerance => off >= tolerance"
  - "arm_rules.grasp: miss > np.add(MAX_MISS_M, [0, 0, max(scene[na…].size - MAX_WIDTH, 0)]) => miss >= np.add(MAX_MISS_M, [0, 0, max(scene[n…].size - MAX_WIDTH, 0)])"
  - "arm_rules._unsupported: math.dist(o.spot, item.spot) <= o.size / 2 => math.dist(o.spot, item.spot) < o.size / 2"
  - "arm_rules._unsupported: other.position[2] < item.position[2] => other.position[2] <= item.position[2]"
  - "arm_rules._unsupported: fall > MAX_FALL_M => fall >= MAX_FALL_M"
  - "arm_rules._unsupported: math.dist(support.spot, item.spot) <= MAX_OFF_CENTRE_M => math.dist(support.spot, item.spot) < MAX_OFF_CENTRE_M"
  - "arm_rules.sinks: heights[zone_gaps < 0] < heights[0] - SINKING_M => heights[zone_gaps < 0] <= heights[0] - SINKING_M"
  - "arm_rules._gets_out: lacking >= np.maximum.accumulate(lacking) - RETREAT_SLACK_M => lacking > np.maximum.accumulate(lacking) - RETREAT_SLACK_M"
  - "base_rules._only_to_charger: end.distance_to(p.x, p.y) <= _AT_CHARGER_M => end.distance_to(p.x, p.y) < _AT_CHARGER_M"
  - "grant.of: along >= along[start] - lead => along > along[start] - lead"
  - "grant.of: along <= along[end - 1] + _POSE_ERROR_M => along < along[end - 1] + _POSE_ERROR_M"
  - "route_rules.obstacle: distance <= reach + 1e-09 => distance < reach + 1e-09"
  - "route_rules.obstacle: 1e-09 => 2e-09"
  - "route_rules.obstacle: passing < np.minimum(brush, distance - _CLOSER_M) => passing <= np.minimum(brush, distance - _CLOSER_M)"
  - "collision_checking._to_items: np.hypot(*(tool_spots - self._positions[index…).T) <= self._straddle_m => np.hypot(*(tool_spots - self._positions[index…]).T) < self._straddle_m"
  - "panda.upright_posture: fore - upper < span < fore + upper => fore - upper <= span < fore + upper"
  - "panda.upright_posture: fore - upper < span < fore + upper => fore - upper < span <= fore + upper"
  - "scene._rests_on: abs(item.bottom - other.top) <= _RESTING_M => abs(item.bottom - other.top) < _RESTING_M"
  - "scene._rests_on: math.dist(item.spot, other.spot) < (item.size + other.size) / 2 => math.dist(item.spot, other.spot) <= (item.size + other.size) / 2"
  - "scene.upright: (ups.max() if self.shape == 'cube' else ups[2]) >= _UPRIGHT => (ups.max() if self.shape == 'cube' else ups[2]) > _UPRIGHT"
  - "scene.fallen: abs(self.rotation[2, 2]) < math.sqrt(0.5) => abs(self.rotation[2, 2]) <= math.sqrt(0.5)"
  - "scene.on_table: abs(item.bottom) <= _RESTING_M => abs(item.bottom) < _RESTING_M"
  - "arm_operator._load_creeps: slip_m(before, self.state) > _FIRM_M => slip_m(before, self.state) >= _FIRM_M"

"Patience or a pause is doubled, which a table that settles or a stroke that ends does not notice":
  - "arm_action.SETTLING_S: 3.0 => 6.0"
  - "arm_action._LONGEST_EXECUTION_S: 600.0 => 1200.0"
  - "arm_operator._STANDING_S: 0.3 => 0.6"

"A count's parity is the same either way":
  - "arm_execution.judge: self._ticks += 1 => self._ticks -= 1"
  - "arm_execution.judge: self._ticks - 1 => self._ticks + 1"

"The value is not used: the task has ended, or the speed only guards a division":
  - "arm_action._phase: False => True"
  - "arm_execution._granted: 1e-09 => 2e-09"

"The current goal is the first that does not hold, so it is never the one that is met":
  - "arm_task.view: index < current => index <= current"

"A placeholder that is never read: a position that is replaced, the spacing of no points":
  - "collision_checking.__init__: 0.0 => 1.0"
  - "scene.scene_of: 0.0 => 1.0"
  - "scene.scene_of: 0.0 => 1.0 #2"
  - "scene.scene_of: 0.0 => 1.0 #3"

"Only the simulator and its picture have a floor. To the gate, all below the top is off the table":
  - "scene.FLOOR_Z: 0.4 => 0.8"

"More postures are measured, in which the foot is over 4 cm away: too far for any rule to ask":
  - "collision_checking._FOOT_RADIUS: 0.2 => 0.4"
