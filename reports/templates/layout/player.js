// Steps through a stored run. Each frame arrives worked out; nothing is trained here.
addEventListener("DOMContentLoaded", () => {
  const FRAME_MS = 600;

  function add(parent, tag, attributes = {}, text = "") {
    const inSvg = tag === "svg" || parent instanceof SVGElement;
    const element = inSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    return parent.appendChild(element);
  }

  function drawPlane(player, show, id) {
    const [width, height] = show.size;
    const key = add(player, "div", { class: "key" });
    show.classes.forEach((name, c) => add(key, "span", { class: `class-${c}` }, `${"●■"[c]} ${name}`));
    add(key, "span", {}, `○ ${show.words.wrong}`);
    const svg = add(player, "svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": true });
    const head = add(svg, "marker", { id, viewBox: "0 0 8 8", refX: 6, refY: 4, markerWidth: 5, markerHeight: 5, orient: "auto" });
    add(head, "path", { d: "M0 0L8 4L0 8z" });
    const positive = add(svg, "polygon", { class: "positive" });
    show.points.forEach(([x, y], i) => {
      if (show.labels[i]) add(svg, "rect", { class: "class-1", x: x - 4, y: y - 4, width: 8, height: 8 });
      else add(svg, "circle", { class: "class-0", cx: x, cy: y, r: 4.5 });
    });
    add(svg, "text", { x: width - 6, y: height - 8, "text-anchor": "end" }, `${show.features[0]} →`);
    add(svg, "text", { x: 6, y: 18 }, `↑ ${show.features[1]}`);
    const line = add(svg, "polyline", { class: "line" });
    const normal = add(svg, "polyline", { class: "normal", "marker-end": `url(#${id})` });
    return { shapes: { positive, line, normal }, rings: add(svg, "g") };
  }

  function makePlayer(source, index) {
    const show = JSON.parse(source.textContent);
    const figure = source.previousElementSibling;
    const player = add(figure, "div", { class: "player" });
    const { shapes, rings } = drawPlane(player, show, `arrowhead-${index}`);
    const controls = add(player, "div", { class: "controls" });
    const button = add(controls, "button", { type: "button" }, show.words.play);
    const last = show.frames.length - 1;
    const slider = add(controls, "input", { type: "range", min: 0, max: last, value: last, "aria-label": show.words.slider });
    const account = add(player, "output");
    if (show.note) add(player, "small", {}, show.note);
    let timer = null;

    function go(position) {
      const frame = show.frames[position];
      slider.value = position;
      slider.setAttribute("aria-valuetext", frame.text[0]);
      for (const [name, shape] of Object.entries(shapes)) shape.setAttribute("points", frame[name].join(" "));
      rings.replaceChildren();
      for (const i of frame.wrong) add(rings, "circle", { class: "ring", cx: show.points[i][0], cy: show.points[i][1], r: 9 });
      account.textContent = frame.text.join("\n");
      if (position === last) pause();
    }
    function pause() {
      clearInterval(timer);
      timer = null;
      button.textContent = show.words.play;
    }
    function play() {
      if (slider.valueAsNumber === last) go(0);
      timer = setInterval(() => go(slider.valueAsNumber + 1), last > 40 ? FRAME_MS / 4 : FRAME_MS);
      button.textContent = show.words.pause;
    }

    button.onclick = () => (timer ? pause() : play());
    slider.oninput = () => { pause(); go(slider.valueAsNumber); };
    go(last);
  }

  document.querySelectorAll("figure + script.steps").forEach(makePlayer);
});
