// Sizes the table's parts, and zooms and pans the map. The Plotly figure has a fixed size, and is scaled
// to lie exactly under the SVG of the pieces.
function viewport(el) {
  const [map, strip] = [el.querySelector(".rk-map"), el.querySelector(".rk-strip")];
  const clamp = (low, value, high) => Math.min(Math.max(value, low), high);
  const set = (name, value) => el.closest(".rk-table")?.style.setProperty(name, value);
  let [zoom, x, y, stripHeight, grip, dragged] = [1, 0, 0, 0];

  function fit() {
    const svg = map.querySelector("svg[data-width]");
    if (!svg || !map.clientWidth) return;
    const { width, height } = svg.viewBox.baseVal;
    // The players' cards get the room they need and then keep it, so that the map does not bob.
    // A taller strip widens the panel, which can wrap the cards again, so measure until they settle.
    let before;
    do {
      before = stripHeight;
      stripHeight = clamp(Math.max(stripHeight, 64), strip.scrollHeight, Math.max(64, el.clientHeight * 0.3));
      set("--strip", `${stripHeight}px`);
      set("--panel", `${Math.round(clamp(300, el.clientWidth - (map.clientHeight * width) / height, 400))}px`);
    } while (stripHeight > before);
    const scale = Math.min(map.clientWidth / width, map.clientHeight / height);
    const [left, top] = [(map.clientWidth - scale * width) / 2, (map.clientHeight - scale * height) / 2];
    set("--fit", `translate(${left}px, ${top}px) scale(${(scale * width) / svg.dataset.width})`);
    pan(0, 0);
  }

  function pan(dx, dy) {
    x = clamp((1 - zoom) * map.clientWidth, x + dx, 0);
    y = clamp((1 - zoom) * map.clientHeight, y + dy, 0);
    set("--view", `translate(${x}px, ${y}px) scale(${zoom})`);
    map.classList.toggle("rk-zoomed", zoom > 1);
  }

  function magnify(by, atX = map.clientWidth / 2, atY = map.clientHeight / 2) {
    const before = zoom;
    zoom = clamp(1, zoom * by, 6);
    pan((atX - x) * (1 - zoom / before), (atY - y) * (1 - zoom / before));
  }

  function reveal(shape) {
    const [box, frame] = [shape.getBoundingClientRect(), map.getBoundingClientRect()];
    const shift = (start, end) => clamp(frame[start] - box[start], 0, frame[end] - box[end]);
    pan(shift("left", "right"), shift("top", "bottom"));
  }

  map.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    const frame = map.getBoundingClientRect();
    magnify(event.deltaY < 0 ? 1.15 : 1 / 1.15, event.clientX - frame.left, event.clientY - frame.top);
  });
  map.addEventListener("pointerdown", (event) => ([grip, dragged] = [event, false]));
  map.addEventListener("pointermove", (event) => {
    if (!event.buttons || !grip || zoom === 1) return;
    const [dx, dy] = [event.clientX - grip.clientX, event.clientY - grip.clientY];
    if (!dragged && Math.hypot(dx, dy) < 6) return;
    [grip, dragged] = [event, true];
    pan(dx, dy);
  });
  map.addEventListener("click", (event) => {
    if (event.target.dataset.zoom) magnify(Number(event.target.dataset.zoom));
    else if (dragged) event.stopPropagation();
  });

  function restart() {
    [zoom, stripHeight] = [1, 0];
    set("--strip", "64px");
    fit();
  }

  return { fit, restart, reveal, crowded: () => strip.scrollHeight > strip.clientHeight };
}
