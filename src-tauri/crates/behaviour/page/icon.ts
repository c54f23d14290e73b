/** Asks the page's own server for its icon, which a headless browser never does by itself. */
export async function requestIcon(): Promise<void> {
  const link = document.querySelector<HTMLLinkElement>("link[rel~=icon i][href]");
  const address = new URL(link?.href ?? "/favicon.ico", location.href);
  if (address.origin !== location.origin) return;
  await new Promise((done) => {
    Object.assign(new Image(), { onload: done, onerror: done, src: address.href });
    setTimeout(done, 2000);
  });
}
