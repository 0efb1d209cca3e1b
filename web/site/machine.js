// What `host` asks about the device.

/** Its memory. Only some browsers tell, and the others are taken to have 4 GiB. */
export function deviceBytes() {
  return (navigator.deviceMemory ?? 4) * 2 ** 30;
}
