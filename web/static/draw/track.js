// A line measured by length, for placing things along a track or a course.

import { clamp } from "./brush.js";

/** @import { Point } from "../engine/types.js" */

export class Track {
  /** How far along the line each point lies. */
  #distances = [0];

  /**
   * @param {Point[]} path at least two points
   * @param {number} width
   */
  constructor(path, width = 0) {
    this.path = path;
    this.width = width;
    this.length = 0;
    for (let i = 1; i < path.length; i++) {
      this.length += Math.hypot(path[i].x - path[i - 1].x, path[i].y - path[i - 1].y);
      this.#distances.push(this.length);
    }
  }

  /**
   * The point at a distance, and the heading there in radians, 0 being up.
   * Past either end the line carries straight on.
   * @param {number} distance
   */
  at(distance) {
    const distances = this.#distances;
    let low = 0;
    let high = distances.length - 1;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if (distances[middle] <= distance) low = middle;
      else high = middle;
    }
    const from = this.path[low];
    const dx = this.path[high].x - from.x;
    const dy = this.path[high].y - from.y;
    const share = (distance - distances[low]) / (distances[high] - distances[low] || 1);
    return { x: from.x + dx * share, y: from.y + dy * share, heading: Math.atan2(dx, -dy) };
  }

  /**
   * The points of the line from one distance to another.
   * @param {number} from
   * @param {number} to
   * @returns {Point[]}
   */
  between(from, to) {
    if (from >= to) return [];
    return [
      this.at(from),
      ...this.path.filter((_, i) => from < this.#distances[i] && this.#distances[i] < to),
      this.at(to),
    ];
  }

  /**
   * How far a point is from the nearest part of the line.
   * @param {Point} point
   */
  distanceTo({ x, y }) {
    let nearest = Infinity;
    for (let i = 1; i < this.path.length; i++) {
      const from = this.path[i - 1];
      const dx = this.path[i].x - from.x;
      const dy = this.path[i].y - from.y;
      const share = clamp(((x - from.x) * dx + (y - from.y) * dy) / (dx * dx + dy * dy || 1));
      nearest = Math.min(nearest, (from.x + dx * share - x) ** 2 + (from.y + dy * share - y) ** 2);
    }
    return Math.sqrt(nearest);
  }
}
