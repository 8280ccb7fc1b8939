package io.stayput.resize.engine;

import io.stayput.resize.Plan;
import io.stayput.resize.plan.OtherReader;
import java.util.List;

/**
 * A resize that has passed every check, with its stores read and ready to move.
 *
 * @param resumed whether an earlier run began it
 * @param records the compacted inputs whose live records move
 */
record Survey(
    Journal journal,
    boolean resumed,
    Stores changelogs,
    Stores records,
    List<OtherReader> readers,
    Plan plan) {}
