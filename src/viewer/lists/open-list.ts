import type { ViewerState } from '../state.ts';
import { FILE_LIST } from './file-list.ts';
import type { RowList } from './list.ts';
import { SEARCH } from './search.ts';
import { SETTINGS_PANEL } from './settings-panel.ts';

/** The list that is open, if the overlay is one. */
export function openList({ overlay, inspector }: ViewerState): RowList | undefined {
  if (overlay === 'parts') return inspector?.PART_LIST;
  if (overlay === 'joints') return inspector?.JOINT_LIST;
  if (overlay === 'search') return SEARCH;
  if (overlay === 'files') return FILE_LIST;
  return overlay === 'panel' ? SETTINGS_PANEL : undefined;
}
