/* libsbdm: generative modelling and transport on vector data. api.h has the common rules. */
#ifndef SBDM_SBDM_H
#define SBDM_SBDM_H

#include <sbdm/approximator.h>
#include <sbdm/budget.h>
#include <sbdm/calibration.h>
#include <sbdm/context.h>
#include <sbdm/files.h>
#include <sbdm/langevin.h>
#include <sbdm/likelihood.h>
#include <sbdm/matrix.h>
#include <sbdm/metrics.h>
#include <sbdm/mixture.h>
#include <sbdm/model.h>
#include <sbdm/network.h>
#include <sbdm/plan.h>
#include <sbdm/posterior.h>
#include <sbdm/process.h>
#include <sbdm/random.h>
#include <sbdm/sampler.h>
#include <sbdm/sinkhorn.h>
#include <sbdm/status.h>
#include <sbdm/table.h>
#include <sbdm/tempering.h>
#include <sbdm/training.h>

#endif
