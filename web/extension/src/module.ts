export async function moduleBytes(): Promise<ArrayBuffer> {
  return (await fetch(chrome.runtime.getURL('gerenuk.wasm'))).arrayBuffer();
}
