// When Chromium imitates a phone, as its developer tools do, it goes on measuring elements in the real
// screen's pixels. The window sizes its canvas by that measure, and would be drawn several times too large.

/** Makes the measure agree with `devicePixelRatio` wherever it is off by more than rounding. */
export function mendDevicePixels() {
  const name = "devicePixelContentBoxSize";
  const measure = Object.getOwnPropertyDescriptor(ResizeObserverEntry.prototype, name)?.get;
  if (!measure) return;
  Object.defineProperty(ResizeObserverEntry.prototype, name, {
    get() {
      const measured = measure.call(this);
      const inlineSize = Math.round(this.contentRect.width * devicePixelRatio);
      const blockSize = Math.round(this.contentRect.height * devicePixelRatio);
      if (Math.abs(measured[0].inlineSize - inlineSize) <= 2) return measured;
      return [Object.setPrototypeOf({ inlineSize, blockSize }, ResizeObserverSize.prototype)];
    },
  });
}
