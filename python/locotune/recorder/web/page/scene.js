// What the wearer sees: a floor of dots, their hands as balls, and a sign.

import { EMULATED, JOINTS, TRACKED } from "./frame.js";
import { Sign } from "./sign.js";

const HAND_COLOURS = [[0.42, 0.72, 1], [1, 0.66, 0.35]];
const GUESSED = [0.45, 0.45, 0.45], PRESSED = [1, 1, 1], FLOOR = [0.25, 0.31, 0.41];
const GOAL = [0.3, 0.9, 0.5];
const BALL_WORDS = 7, MAX_BALLS = 512;
const SIGN_AHEAD = 1.6, SIGN_WIDTH = 1.4, SIGN_FOLLOWS_PAST = 0.5; // m, m, rad

// Each shape is a square, whose corners come from the number of the vertex.
const HEADER = `#version 300 es
  precision highp float;`;
const VERTEX = `${HEADER}
  uniform mat4 projection, view;
  out vec2 corner;
  vec2 ownCorner() { return vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0; }`;
const BALLS = [
  `${VERTEX}
  layout(location = 0) in vec4 ball;
  layout(location = 1) in vec3 ballColour;
  out vec3 colour;
  void main() {
    corner = ownCorner();
    colour = ballColour;
    gl_Position = projection * (view * vec4(ball.xyz, 1) + vec4(corner * ball.w, 0, 0));
  }`,
  `${HEADER}
  in vec2 corner;
  in vec3 colour;
  out vec4 result;
  void main() {
    float depth = 1.0 - dot(corner, corner);
    if (depth < 0.0) discard;
    result = vec4(colour * (0.55 + 0.35 * sqrt(depth) + 0.2 * corner.y), 1);
  }`,
];
const SIGN = [
  `${VERTEX}
  uniform vec3 centre, across;
  void main() {
    corner = ownCorner();
    vec3 up = vec3(0, 0.5 * length(across), 0);
    gl_Position = projection * view * vec4(centre + corner.x * across + corner.y * up, 1);
  }`,
  `${HEADER}
  uniform sampler2D picture;
  in vec2 corner;
  out vec4 result;
  void main() { result = texture(picture, 0.5 + vec2(0.5, -0.5) * corner); }`,
];

function compile(gl, sources) {
  const program = gl.createProgram();
  [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].forEach((kind, i) => {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, sources[i]);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  });
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
  const names = ["projection", "view", "centre", "across"];
  return { program, ...Object.fromEntries(names.map((n) => [n, gl.getUniformLocation(program, n)])) };
}

/** The way that a rotation faces, which is its -z. */
const forwardOf = (x, y, z, w) => [-2 * (x * z + w * y), -2 * (y * z - w * x), 2 * (x * x + y * y) - 1];

export class Scene {
  #session; #gl; #ballShader; #signShader; #floorBalls;
  #sign = new Sign();
  #balls = new Float32Array(MAX_BALLS * BALL_WORDS);
  #count = 0;
  #stance = null; // where the wearer stands and faces, smoothed

  /** Each session has a context of its own, as one may be lost while a headset sleeps. */
  constructor(session, hasFloor, fail) {
    const canvas = document.createElement("canvas");
    const gl = canvas.getContext("webgl2", { xrCompatible: true, alpha: false });
    if (!gl) throw new Error("This browser has no WebGL 2.");
    canvas.addEventListener("webglcontextlost", () => fail(new Error("The display was reset.")));
    session.updateRenderState({ baseLayer: new XRWebGLLayer(session, gl), depthNear: 0.03 });
    this.#session = session;
    this.#gl = gl;
    this.#ballShader = compile(gl, BALLS);
    this.#signShader = compile(gl, SIGN);
    gl.enable(gl.DEPTH_TEST);
    gl.clearColor(0.067, 0.086, 0.122, 1);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR);
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    [[4, 0], [3, 16]].forEach(([size, offset], location) => {
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, size, gl.FLOAT, false, 4 * BALL_WORDS, offset);
      gl.vertexAttribDivisor(location, 1);
    });
    for (let x = -4; hasFloor && x <= 4; x += 0.5) {
      for (let z = -4; z <= 4; z += 0.5) this.#add(x, 0, z, 0.015, FLOOR);
    }
    this.#floorBalls = this.#count;
  }

  recentre() {
    this.#stance = null;
  }

  draw(viewer, frame, sign) {
    const gl = this.#gl, layer = this.#session.renderState.baseLayer;
    this.#follow(viewer.transform);
    this.#count = this.#floorBalls;
    for (const hand of [0, 1]) this.#addHand(frame, hand);
    if (sign.ball) this.#add(...this.#fromStance(...sign.ball), 0.04, GOAL);
    gl.bufferData(gl.ARRAY_BUFFER, this.#balls, gl.DYNAMIC_DRAW);
    if (this.#sign.paint(sign)) {
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, this.#sign.canvas);
      gl.generateMipmap(gl.TEXTURE_2D);
    }
    gl.bindFramebuffer(gl.FRAMEBUFFER, layer.framebuffer);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    for (const view of viewer.views) {
      const { x, y, width, height } = layer.getViewport(view), { yaw } = this.#stance;
      gl.viewport(x, y, width, height);
      this.#use(this.#ballShader, view);
      gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, this.#count);
      const { centre, across } = this.#use(this.#signShader, view);
      gl.uniform3f(centre, ...this.#fromStance(0, 0.2, SIGN_AHEAD));
      gl.uniform3f(across, (SIGN_WIDTH / 2) * Math.cos(yaw), 0, (SIGN_WIDTH / 2) * Math.sin(yaw));
      gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
    }
  }

  #use(shader, view) {
    const gl = this.#gl;
    gl.useProgram(shader.program);
    gl.uniformMatrix4fv(shader.projection, false, view.projectionMatrix);
    gl.uniformMatrix4fv(shader.view, false, view.transform.inverse.matrix);
    return shader;
  }

  /** A sign that is fixed to the head is hard to read, so it moves only when it is left behind. */
  #follow({ position: { x, y, z }, orientation: q }) {
    const [right, , back] = forwardOf(q.x, q.y, q.z, q.w), yaw = Math.atan2(right, -back);
    const stance = (this.#stance ??= { x, y, z, yaw });
    const turn = Math.atan2(Math.sin(yaw - stance.yaw), Math.cos(yaw - stance.yaw));
    if (Math.abs(turn) > SIGN_FOLLOWS_PAST) stance.yaw += 0.02 * turn;
    if (Math.hypot(x - stance.x, y - stance.y, z - stance.z) > 0.25) {
      stance.x += 0.02 * (x - stance.x);
      stance.y += 0.02 * (y - stance.y);
      stance.z += 0.02 * (z - stance.z);
    }
  }

  #fromStance(right, up, ahead) {
    const { x, y, z, yaw } = this.#stance, sin = Math.sin(yaw), cos = Math.cos(yaw);
    return [x + right * cos + ahead * sin, y + up, z + right * sin - ahead * cos];
  }

  #addHand(frame, hand) {
    const grip = frame.poses[1 + hand], aim = frame.poses[3 + hand], own = HAND_COLOURS[hand];
    for (let index = 0; index < JOINTS.length; index++) {
      const joint = frame.joints[hand * JOINTS.length + index];
      if (!Number.isNaN(joint[0])) this.#add(joint[0], joint[1], joint[2], joint[7] || 0.008, own);
    }
    if (grip[0] < EMULATED) return;
    const colour = grip[0] !== TRACKED ? GUESSED : frame.inputs[hand][0] > 0.5 ? PRESSED : own;
    this.#add(grip[1], grip[2], grip[3], 0.03, colour);
    const [x, y, z] = forwardOf(aim[4], aim[5], aim[6], aim[7]);
    for (let along = 0; aim[0] >= EMULATED && along < 0.15; along += 0.025) {
      this.#add(aim[1] + along * x, aim[2] + along * y, aim[3] + along * z, 0.005, colour);
    }
  }

  #add(x, y, z, radius, colour) {
    this.#balls.set([x, y, z, radius, ...colour], this.#count++ * BALL_WORDS);
  }

  close() {
    this.#gl.getExtension("WEBGL_lose_context")?.loseContext();
  }
}
