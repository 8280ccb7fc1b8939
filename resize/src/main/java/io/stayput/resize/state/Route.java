package io.stayput.resize.state;

import io.stayput.placement.Placement;

/** The placements of a store's keys before and after a resize. */
public record Route(Placement from, Placement to) {}
