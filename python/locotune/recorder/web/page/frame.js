// One XRFrame as numbers, in the layout of FRAME in ../batch.py. What is not known is NaN.

export const ABSENT = 0, LOST = 1, EMULATED = 2, TRACKED = 3;
export const SIDES = ["left", "right"];

const BONES = ["metacarpal", "phalanx-proximal", "phalanx-intermediate", "phalanx-distal", "tip"];
export const JOINTS = [
  "wrist",
  ...BONES.filter((bone) => bone !== "phalanx-intermediate").map((bone) => `thumb-${bone}`),
  ...["index", "middle", "ring", "pinky"].flatMap((f) => BONES.map((b) => `${f}-finger-${b}`)),
];

const POSE_WORDS = 14, INPUT_WORDS = 10, JOINT_WORDS = 8;
const AT_POSES = 7;
const AT_INPUTS = AT_POSES + 5 * POSE_WORDS;
const AT_JOINTS = AT_INPUTS + 2 * INPUT_WORDS;
const WORDS = AT_JOINTS + 2 * JOINTS.length * JOINT_WORDS + 1;
export const FRAME_BYTES = 4 * WORDS;

// Places in a gamepad of the xr-standard mapping. The last three are Touch's, which others copy.
const TRIGGER = 0, SQUEEZE = 1, PAD = 2, STICK = 3, PRIMARY = 4, SECONDARY = 5, MENU = 7;

function put(to, at, point, count) {
  if (!point) return;
  to[at] = point.x;
  to[at + 1] = point.y;
  to[at + 2] = point.z;
  if (count === 4) to[at + 3] = point.w;
}

function putPose(to, pose) {
  to[0] = !pose ? LOST : pose.emulatedPosition ? EMULATED : TRACKED;
  put(to, 1, pose?.transform.position, 3);
  put(to, 4, pose?.transform.orientation, 4);
  put(to, 8, pose?.linearVelocity, 3);
  put(to, 11, pose?.angularVelocity, 3);
}

const isHand = (source) => source.profiles.some((name) => name.includes("hand"));

/** Some controllers have joints too, and a hand has none until its owner allows them. */
const isBare = (source) => source.hand && (isHand(source) || !source.gamepad);

function putInputs(to, source) {
  const { buttons, axes } = source.gamepad;
  const pressed = (index) => buttons[index]?.pressed ?? NaN;
  to[0] = buttons[TRIGGER]?.value ?? NaN;
  to[8] = pressed(TRIGGER);
  if (isHand(source)) return; // a pinch is its trigger, and the rest are gestures
  const hasStick = axes.length >= 4; // or else the trackpad stands for it
  to[1] = buttons[SQUEEZE]?.value ?? NaN;
  to[2] = axes[hasStick ? 2 : 0] ?? NaN;
  to[3] = 0 - (axes[hasStick ? 3 : 1] ?? NaN); // a gamepad's y is down, and OpenXR's is up
  to[4] = hasStick ? pressed(PRIMARY) : NaN;
  to[5] = hasStick ? pressed(SECONDARY) : NaN;
  to[6] = pressed(hasStick ? MENU : PRIMARY);
  to[7] = pressed(hasStick ? STICK : PAD);
  to[9] = pressed(SQUEEZE);
}

/** It is filled afresh for each frame, so that sampling makes little garbage. */
export class Frame {
  bytes = new Uint8Array(FRAME_BYTES);
  #words = new Float32Array(this.bytes.buffer);
  #times = new Float64Array(this.bytes.buffer, 0, 2);
  #views = (start, count, size) =>
    Array.from({ length: count }, (_, i) => this.#words.subarray(start + i * size).subarray(0, size));

  /** The head, both grips and both aims: a state, a position, a rotation and two velocities. */
  poses = this.#views(AT_POSES, 5, POSE_WORDS);
  inputs = this.#views(AT_INPUTS, 2, INPUT_WORDS);
  /** The left hand's and then the right's: a position, a rotation and a radius. */
  joints = this.#views(AT_JOINTS, 2 * JOINTS.length, JOINT_WORDS);

  read(frame, space, viewer, inputSources) {
    this.#words.fill(NaN);
    for (const pose of this.poses) pose[0] = ABSENT;
    putPose(this.poses[0], viewer);
    // Each pinch on Vision Pro adds a source that follows the eyes, and not the hand.
    const lasting = [...inputSources].filter((s) => s.targetRayMode !== "transient-pointer");
    SIDES.forEach((side, hand) => {
      const own = lasting.filter((source) => source.handedness === side);
      const held = own.find((source) => source.gripSpace && !isBare(source));
      const pointing = held ?? own[0];
      const joints = own.find((source) => source.hand)?.hand;
      if (held) putPose(this.poses[1 + hand], frame.getPose(held.gripSpace, space));
      if (pointing) putPose(this.poses[3 + hand], frame.getPose(pointing.targetRaySpace, space));
      if (pointing?.gamepad) putInputs(this.inputs[hand], pointing);
      if (joints) this.#readJoints(frame, space, joints, hand);
    });
  }

  #readJoints(frame, space, joints, hand) {
    JOINTS.forEach((name, index) => {
      const joint = joints.get(name), pose = joint && frame.getJointPose(joint, space);
      if (!pose) return;
      const to = this.joints[hand * JOINTS.length + index];
      put(to, 0, pose.transform.position, 3);
      put(to, 3, pose.transform.orientation, 4);
      to[7] = pose.radius ?? NaN;
    });
  }

  stamp(time, called, rate, focused, jumped) {
    this.#times[0] = time;
    this.#times[1] = called;
    this.#words[4] = rate;
    this.#words[5] = focused;
    this.#words[6] = jumped;
  }

  /** Whether either hand is tracked, by its controller or by its joints. */
  get hasHand() {
    const hasWrist = (hand) => !Number.isNaN(this.joints[hand * JOINTS.length][0]);
    return [0, 1].some((hand) => this.poses[1 + hand][0] === TRACKED || hasWrist(hand));
  }
}
