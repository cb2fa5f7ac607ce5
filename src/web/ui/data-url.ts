export const dataUrlOf = (blob: Blob) =>
  new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });

/** It holds no quote, bracket or space, so it can stand anywhere. */
export const textUrl = (type: string, text: string): string =>
  `data:${type};charset=utf-8,${encodeURIComponent(text.toWellFormed()).replace(/['()]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`)}`;
