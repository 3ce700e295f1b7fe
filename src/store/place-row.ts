import type { Place } from '../core/moment.js';

/** The columns in which tasks and moments keep their place. */
export interface PlaceColumns {
  project_id: string;
  project_path: string;
  visited: string;
}

export function withPlace<Row extends PlaceColumns>({
  project_id: id,
  project_path: path,
  visited,
  ...row
}: Row): Omit<Row, keyof PlaceColumns> & Pick<Place, 'project' | 'visited'> {
  return { ...row, project: { id, path }, visited: JSON.parse(visited) };
}
