// The page outside the session: its one button, and a line on how things stand.

import { Link } from "./link.js";
import { Recording } from "./recording.js";
import { PARTS } from "./routine.js";

const button = document.querySelector("button"), status = document.querySelector("#status");
const link = new Link();
let inSession = false, problem = "";

function standing() {
  if (link.ending) return link.ending;
  if (link.isDown) {
    const held = link.heldFrames ? ` ${link.heldFrames.toLocaleString("en")} samples wait here for it.` : "";
    return `The computer is out of reach.${held} If its capture has ended, close this page.`;
  }
  if (problem) return problem;
  if (inSession) return "Recording in the headset.";
  return link.take ? "Paused. Go on, or end the take on the computer." : "";
}

function show() {
  if (status.textContent !== standing()) status.textContent = standing();
  button.disabled = inSession || Boolean(link.ending);
  if (link.take) button.textContent = link.ending ? "Finished" : "Go on recording";
}

async function requestSession() {
  if (!navigator.xr) {
    throw new Error("This browser has no WebXR. Open this address in the headset's own browser.");
  }
  try {
    const optionalFeatures = ["local-floor", "hand-tracking"];
    return await navigator.xr.requestSession("immersive-vr", { optionalFeatures });
  } catch (error) {
    throw new Error(
      `The browser would not enter VR (${error.message}). Open this address in the headset, ` +
        "and allow what it asks for.",
    );
  }
}

button.addEventListener("click", async () => {
  inSession = true;
  problem = "";
  show();
  try {
    await new Recording(await requestSession(), link).run();
  } catch (error) {
    problem = error.message;
  }
  inSession = false;
  show();
});

for (const { title, hint, seconds } of PARTS) {
  const item = document.createElement("li"), detail = document.createElement("span");
  detail.textContent = `${hint}.`;
  item.append(seconds < Infinity ? `${title}, ${seconds} s. ` : `${title}. `, detail);
  document.querySelector("ol").append(item);
}
addEventListener("pagehide", () => link.seal());
setInterval(show, 250);
show();
