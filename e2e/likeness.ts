/** Two engines draw letters differently, and the replay adds a pointer and an outline. */
export const ALIKE = 0.01;

/**
 * The share of two PNGs' area, in blocks of about 12 pixels, whose colour plainly differs. It runs
 * in a page.
 */
export async function shareOfUnlikeBlocks(first: string, second: string): Promise<number> {
  const blocksOf = async (base64: string) => {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${base64}` });
    await image.decode();
    const { naturalWidth: width, naturalHeight: height } = image;
    const pen = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
    pen?.drawImage(image, 0, 0);
    const pixels = pen?.getImageData(0, 0, width, height).data ?? [];
    const across = Math.ceil(width / 12);
    const sums = new Float64Array(3 * across * Math.ceil(height / 12));
    for (let at = 0; at < width * height; at++) {
      const block = Math.floor(at / width / 12) * across + Math.floor((at % width) / 12);
      for (let part = 0; part < 3; part++) {
        sums[3 * block + part] = (sums[3 * block + part] ?? 0) + (pixels[4 * at + part] ?? 0) / 144;
      }
    }
    return sums;
  };
  const [a, b] = [await blocksOf(first), await blocksOf(second)];
  let unlike = 0;
  for (let at = 0; at < a.length; at += 3) {
    const gaps = [at, at + 1, at + 2].map((it) => Math.abs((a[it] ?? 0) - (b[it] ?? -255)));
    if (Math.max(...gaps) > 64) unlike++;
  }
  return unlike / (a.length / 3);
}
