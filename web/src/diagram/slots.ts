/** What a layout places in a layer: a block or, with no height, the lane of some edges. */
export interface Slot {
  layer: number;
  height: number;
  /** Its order in its layer. */
  place: number;
  y: number;
  left: Tie[];
  right: Tie[];
}

/** An edge to a slot of the next layer. Ports are heights from the tops of the slots. */
export interface Tie {
  peer: Slot;
  port: number;
  peerPort: number;
  weight: number;
}
