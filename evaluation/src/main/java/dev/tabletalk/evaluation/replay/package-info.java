/// The sources of model replies for a run: a live model, whose replies may be recorded, or a recording. Questions run
/// sequentially, but the candidates of one question may call the model concurrently.
package dev.tabletalk.evaluation.replay;
