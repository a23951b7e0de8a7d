package dev.tabletalk.bot.service.job;

import dev.tabletalk.bot.service.identity.WorkspaceId;
import java.util.HashMap;
import java.util.Map;

/// Limits the concurrent jobs of each workspace, so that busy workspaces cannot starve the others. A workspace may
/// acquire a slot only while it holds fewer than are free: one busy workspace gets half of the slots, two get a third
/// each, and so on.
public final class WorkspaceConcurrencyLimiter {
    private final Map<WorkspaceId, Integer> slotsByWorkspace = new HashMap<>();
    private int freeSlotCount;

    public WorkspaceConcurrencyLimiter(int slotCount) {
        freeSlotCount = slotCount;
    }

    public synchronized boolean tryAcquireSlot(WorkspaceId workspace) {
        if (slotsByWorkspace.getOrDefault(workspace, 0) >= freeSlotCount) {
            return false;
        }
        slotsByWorkspace.merge(workspace, 1, Integer::sum);
        freeSlotCount--;
        return true;
    }

    public synchronized void releaseSlot(WorkspaceId workspace) {
        slotsByWorkspace.computeIfPresent(workspace, (_, count) -> count == 1 ? null : count - 1);
        freeSlotCount++;
    }
}
