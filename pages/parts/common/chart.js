// Draws with Plotly.react, which keeps the zoom and does not flicker when the data changes.

const CONFIG = {
  displaylogo: false,
  showTips: false,
  modeBarButtons: [["resetScale2d"]],
};

// Longer than the pause between two refreshes of a live run.
const OUT_OF_VIEW_MILLISECONDS = 2000;

function isInView(box) {
  const { top, bottom } = box.getBoundingClientRect();
  return bottom > 0 && top < window.innerHeight;
}

// Plotly fails if a chart is drawn again or purged while it is still being drawn.
function inTurn(box, step) {
  box.turn = (box.turn ?? Promise.resolve()).then(step, step);
}

// Each turn draws the latest data, so a slow browser skips what is already out of date.
function draw(box, component) {
  box.latest = component;
  inTurn(box, () => drawNow(box, box.latest));
}

async function drawNow(box, { data, setTriggerValue }) {
  const Plotly = await loadPlotly(data.script);
  box.watcher ??= new ResizeObserver(() => box.offsetWidth && draw(box, box.latest));
  const width = box.offsetWidth;
  const shape = [width, data.words.locale].join();
  const wanted = [data.clickable, data.subject, shape, data.height, data.figure].join();
  if (box.drawn === wanted || !box.isConnected) return;
  box.drawn = wanted;
  // A legend that gets fewer rows would stay where the last of them was, on top of the plot.
  if (box.shape !== shape) Plotly.purge(box);
  box.shape = shape;
  const figure = fitted(JSON.parse(data.figure), width);
  await Plotly.react(box, figure.data, { ...figure.layout, width }, { ...CONFIG, ...data.words });
  box.removeAllListeners("plotly_click");
  if (data.clickable) {
    box.on("plotly_click", ({ points: [point] }) =>
      setTriggerValue("click", {
        x: point.x,
        y: point.y,
        id: point.id ?? null,
        subject: data.subject,
      }),
    );
  }
  box.watcher.observe(box);
}

export default function (component) {
  if (!component.data.figure) return void loadPlotly(component.data.script);
  const box = component.parentElement.querySelector(".ensdiv-chart");
  box.style.height = `${component.data.height}px`;
  box.classList.toggle("clickable", component.data.clickable);
  box.setAttribute("aria-label", component.data.title);
  // Drawing takes time from a run, so a chart that nobody can see waits until its data rests.
  // One that takes clicks does not wait, or a click just after scrolling to it would be lost.
  clearTimeout(box.waiting);
  if (!box.drawn || component.data.clickable || isInView(box)) draw(box, component);
  else box.waiting = setTimeout(draw, OUT_OF_VIEW_MILLISECONDS, box, component);
  return () => {
    clearTimeout(box.waiting);
    inTurn(box, () => {
      box.watcher?.disconnect();
      box.drawn = null;
      window.Plotly?.purge(box);
    });
  };
}
