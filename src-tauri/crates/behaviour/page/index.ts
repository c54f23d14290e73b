// What the checks ask of a page. It runs in the page's own world, before any of its scripts.

import * as board from "./board";
import * as boxes from "./boxes";
import { advance, holdClock } from "./clock";
import { aimAtAddButton, aimAtField, entryField, fillRequired } from "./entry";
import { requestIcon } from "./icon";
import { neumorphicElement } from "./shadows";
import { areasOf, visibleText } from "./text";
import * as todo from "./todo";

Object.defineProperty(window, Symbol.for("lurelab.probe"), {
  value: {
    ...board,
    ...boxes,
    ...todo,
    advance,
    aimAtAddButton,
    aimAtField,
    areasOf,
    entryField,
    fillRequired,
    holdClock,
    neumorphicElement,
    requestIcon,
    visibleText,
  },
});
