// The sign that hangs before the wearer, painted on a canvas.

const WIDTH = 1024, HEIGHT = 512, MARGIN = 40;

export class Sign {
  canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height: HEIGHT });
  #pen = this.canvas.getContext("2d");
  #shown = "";

  /** Returns whether it has changed. */
  paint({ state = "", isRecording = false, title, hint = "", warning }) {
    const shown = [state, title, hint, warning].join("\n"), pen = this.#pen;
    if (shown === this.#shown) return false;
    this.#shown = shown;
    pen.fillStyle = "#1d2635";
    pen.fillRect(0, 0, WIDTH, HEIGHT);
    if (isRecording) {
      pen.fillStyle = "#c62f3b";
      pen.fillRect(0, 0, WIDTH, 110);
    }
    this.#write(state, 57, "600 52px", "#ffffff");
    this.#write(title, 225, "700 130px", "#ffffff");
    this.#write(hint, 350, "50px", "#c9d4e4");
    this.#write(warning, 445, "600 40px", "#ffd27a");
    return true;
  }

  #write(text, y, font, colour) {
    const style = { font: `${font} system-ui, sans-serif`, fillStyle: colour };
    Object.assign(this.#pen, style, { textAlign: "center", textBaseline: "middle" });
    this.#pen.fillText(text, WIDTH / 2, y, WIDTH - 2 * MARGIN);
  }
}
