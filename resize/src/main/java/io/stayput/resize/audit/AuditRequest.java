package io.stayput.resize.audit;

import io.stayput.placement.Layout;
import io.stayput.resize.Hints;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to audit.
 *
 * @param layout the one that the writers should follow; by default each topic's recorded one
 * @param records how many to sample from each topic
 */
public record AuditRequest(
    List<String> topics,
    List<String> applications,
    @Nullable Layout layout,
    Hints hints,
    int records) {}
