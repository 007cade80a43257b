// A classic script, since only one of those can tell where on the page its tag is.
{
  const script = /** @type {HTMLScriptElement} */ (document.currentScript);
  const base = new URL(".", script.src);
  import(`${base}assets/embedded-box.js`).then(({ placeBox }) => placeBox(script, base));
}
