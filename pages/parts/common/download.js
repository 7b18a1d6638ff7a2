// Fetches a file and saves it, or says beside the button why it could not.

async function save({ address, name, isFigure, problems }) {
  const response = await fetch(address).catch(() => {
    throw new Error(problems.noAnswer);
  });
  if (response.status >= 500) throw new Error(problems.notMade);
  if (response.status === 404) throw new Error(problems.outOfDate);
  if (!response.ok) throw new Error(await response.text());
  if (isFigure && !(await window.ensdivPlotly)) throw new Error(problems.notDrawn);
  const file = isFigure ? await toSvg(await response.text()) : await response.blob();
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export default function ({ data, parentElement }) {
  const button = parentElement.querySelector("button");
  const problem = parentElement.querySelector("small");
  button.querySelector("span").textContent = data.label;
  button.dataset.look = data.look;
  button.title = data.help;
  button.onclick = async ({ detail: clicks }) => {
    if (clicks > 1 || button.ariaBusy) return;
    button.ariaBusy = "true";
    problem.textContent = "";
    await save(data).catch((error) => (problem.textContent = error.message));
    button.ariaBusy = null;
  };
}
