// How numbers and names are written. A missing figure is a dash.

function formatter(options) {
  return (value, places) => {
    if (value == null) return "–";
    const digits = places == null ? {} : { minimumFractionDigits: places, maximumFractionDigits: places };
    return value.toLocaleString("en-US", { ...options, ...digits }).replace("-", "−");
  };
}

export const plain = formatter({});
export const signed = formatter({ signDisplay: "exceptZero" });
export const percent = formatter({ style: "percent" });
export const signedPercent = formatter({ style: "percent", signDisplay: "exceptZero" });
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
