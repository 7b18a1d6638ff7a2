// Loads Plotly once for the whole page. It is joined to chart.js and to download.js.

function loadPlotly(source) {
  window.ensdivPlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: source });
    script.onload = () => resolve(window.Plotly);
    script.onerror = (error) => {
      delete window.ensdivPlotly;
      reject(error);
    };
    document.head.append(script);
  });
  return window.ensdivPlotly;
}
