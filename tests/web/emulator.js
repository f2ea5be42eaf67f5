// Start Meta's emulator, and feed it a motion that is a function of the frame's number.
// emulator.py has the same function. The number is in the head's z, so that a file gives it back.
async ({ module, first, handsFrom, hand: HAND, grip: GRIP }) => {
  const { emulate } = await import(module);
  const device = emulate({ type: "metaQuest3", syntheticEnvironment: false });
  const hidden = (object, name) =>
    Object.getOwnPropertySymbols(object).map((key) => object[key]).find((own) => name in own);

  const place = (thing, k, index, [x, y, z]) => {
    const wave = (step) => Math.sin(0.05 * k * step + index);
    const turn = [0.1 * wave(0.7), 0.1 * wave(1.1), 0.1 * wave(1.3), 1], size = Math.hypot(...turn);
    thing.position.set(x + 0.1 * wave(1), y + 0.05 * wave(0.6), z - k / 65536);
    thing.quaternion.set(...turn.map((part) => part / size));
  };
  const SIDES = ["left", "right"];
  for (const side of SIDES) {
    const hand = device.hands[side];
    hand.updateHandPose = () => {};
    for (const [name, joint] of hand.inputSource.hand) {
      hidden(joint, "offsetMatrix").offsetMatrix.set(HAND[side][name].matrix);
      hidden(joint, "radius").radius = HAND[side][name].radius;
    }
    const { gripSpace, targetRaySpace } = device.controllers[side].inputSource;
    hidden(gripSpace, "offsetMatrix").offsetMatrix.set(GRIP);
    // It calls every position emulated, by which a real browser means that it is a guess.
    for (const space of [gripSpace, targetRaySpace, hand.inputSource.targetRaySpace]) {
      hidden(space, "emulated").emulated = false;
    }
  }
  const feed = (k) => {
    place(device, k, 0, [0, 1.6, 0]);
    device.primaryInputMode = k >= fed.handsFrom ? "hand" : "controller";
    SIDES.forEach((side, i) => {
      const controller = device.controllers[side], share = (step) => ((k + 5 * i) % step) / step;
      for (const thing of [controller, device.hands[side]]) {
        place(thing, k, 1 + i, [0.4 * i - 0.2, 1.4, -0.4]);
      }
      device.hands[side].updatePinchValue(share(10));
      controller.updateButtonValue("trigger", share(10));
      controller.updateButtonValue("squeeze", share(7));
      controller.updateAxes("thumbstick", share(9) - 0.5, share(11) - 0.25);
      controller.updateButtonValue("thumbstick", +(share(3) === 0));
      controller.updateButtonValue(i ? "a-button" : "x-button", +(share(4) === 0));
      controller.updateButtonValue(i ? "b-button" : "y-button", +(share(50) === 0));
    });
  };
  window.fed = { device, hidden, k: first, handsFrom };
  feed(fed.k);
  const request = XRSession.prototype.requestAnimationFrame;
  XRSession.prototype.requestAnimationFrame = function (callback) {
    return request.call(this, (...given) => {
      callback(...given);
      feed(++fed.k);
    });
  };
}
