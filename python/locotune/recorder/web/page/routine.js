// What the wearer is asked to do. The start of each part becomes a marker with its name.

export const PARTS = [
  { name: "hold still", seconds: 5, title: "Hold still", hint: "Keep both hands out in front" },
  { name: "reach", seconds: 10, title: "Reach", hint: "Touch the green ball, wherever it goes" },
  { name: "swing", seconds: 10, title: "Swing", hint: "Swing each arm, as with a bat" },
  { name: "free", seconds: Infinity, title: "Move freely", hint: "End the take on the computer" },
];

// From the head, in metres: to the right, up, and forward. All are within a seated arm's reach.
const BALLS = [
  [0.25, -0.2, 0.45], [-0.25, -0.2, 0.45], [0.1, 0.05, 0.45], [-0.1, -0.35, 0.4],
  [0.3, 0, 0.4], [-0.3, 0, 0.4], [0.1, -0.35, 0.4], [-0.1, 0.05, 0.45],
];

/** Where the routine stands after so many seconds of recording. */
export function routineAt(recorded) {
  let into = recorded;
  for (const part of PARTS) {
    if (into < part.seconds) {
      const ball = part.name === "reach" && BALLS[Math.floor((BALLS.length * into) / part.seconds)];
      return { part, left: part.seconds - into, ball };
    }
    into -= part.seconds;
  }
}
