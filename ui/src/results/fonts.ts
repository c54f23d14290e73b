import { commands } from "../bindings";

let loading: Promise<void> | undefined;

/** So that a figure shows in the letters that it prints in, whatever fonts the system has. */
export function loadFigureFonts(): void {
  loading ??= commands.figureFonts().then(([regular, bold]) => {
    for (const [weight, data] of Object.entries({ normal: regular, bold })) {
      const source = `url(data:font/ttf;base64,${data})`;
      document.fonts.add(new FontFace("DejaVu Sans", source, { weight }));
    }
  });
}
