// The mark of neumorphism: a light shadow and a dark one, cast in opposite directions.

import { channels, visible } from "./dom";

function brightness(colour: string, behind: number): number {
  const [red, green, blue, alpha] = channels(colour);
  return alpha * (0.299 * red + 0.587 * green + 0.114 * blue) + (1 - alpha) * behind;
}

function backgroundOf(element: Element | null): number {
  if (!element) return 255;
  return brightness(getComputedStyle(element).backgroundColor, backgroundOf(element.parentElement));
}

function hasTwinShadows(element: Element): boolean {
  const layers = [...getComputedStyle(element).boxShadow.matchAll(/(\w+\(.*?\)) (\S+)px (\S+)px/g)];
  if (layers.length < 2) return false;
  const background = backgroundOf(element);
  const shadows = layers.map(([, colour = "", x, y]) => ({
    lift: brightness(colour, background) - background,
    x: Number(x),
    y: Number(y),
  }));
  return shadows.some((light) =>
    shadows.some(
      (dark) => light.lift > 1 && dark.lift < -1 && light.x * dark.x + light.y * dark.y < 0,
    ),
  );
}

/** The tag name of the first element that has them. */
export function neumorphicElement(): string | null {
  return visible("body *").find(hasTwinShadows)?.localName ?? null;
}
