// All that the viewer needs for inspection. It is loaded when the first such key or setting is used.
export { inspectingDrawer } from '../../picture/inspect/inspector.ts';
export { centerOn } from './center.ts';
export { flyToSite } from './fly.ts';
export { JOINT_LIST, jointFraming } from './joint-list.ts';
export { CURSOR_ACTIONS, followMeasuring, measureAt, startCursor, takeClickBack } from './measure.ts';
export { PART_LIST } from './part-list.ts';
