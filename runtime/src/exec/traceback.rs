//! Maps addresses in generated code to statements, by binary search of the compiler's site tables.

use qbide_abi::error::{Frame, Report};
use qbide_abi::tables::{Fault, Site, Sites};

use super::errors::FailedCheck;
use super::program::current_program;
use super::{debuggee, dispatcher};
use crate::sys::stack;

/// How many of the outermost calls a truncated traceback keeps.
const OUTER_FRAME_COUNT: usize = 4;

/// A check or a call in generated code.
#[derive(Clone, Copy)]
pub struct CodeSite {
    /// From the start of the program's code.
    pub offset: u32,
    /// `None` for a call.
    pub fault: Option<Fault>,
    pub site: &'static Site,
    /// The tables that the indexes in `site` refer to.
    pub sites: &'static Sites,
}

pub fn find_site(address: usize) -> Option<CodeSite> {
    let offset = current_program().find_code_offset(address)?;
    let sites = debuggee::find_fragment_sites(offset).unwrap_or_else(|| current_program().sites());
    let functions = &sites.functions;
    let function = functions[..functions.partition_point(|it| it.start <= offset)].last()?;
    let index = function.points.binary_search_by_key(&(offset - function.start), |it| it.offset);
    let point = function.points[index.ok()?];
    Some(CodeSite { offset, fault: point.fault, site: &sites.sites[point.site as usize], sites })
}

/// Returns the failed statement and the calls that led to it, and how many of those are omitted.
pub fn build_traceback(check: FailedCheck) -> (Vec<Frame>, usize) {
    let end = dispatcher::find_enclosing_handler(check.frame_pointer).unwrap_or(usize::MAX);
    // SAFETY: the check's frames are live. Generated code and the runtime keep frame pointers.
    let calls = unsafe { stack::walk_frames(check.frame_pointer) };
    let call_sites =
        calls.take_while(|&(_, caller)| caller < end).filter_map(|(address, _)| find_site(address));
    let expand_inlined = |innermost| {
        std::iter::successors(Some(innermost), |inner: &CodeSite| {
            Some(CodeSite { site: &inner.sites.sites[inner.site.caller? as usize], ..*inner })
        })
    };
    let mut chain: Vec<_> =
        std::iter::once(check.location).chain(call_sites).flat_map(expand_inlined).collect();

    let omitted_count = chain.len().saturating_sub(Report::INNER_FRAMES + OUTER_FRAME_COUNT);
    if omitted_count > 0 {
        chain.drain(Report::INNER_FRAMES..Report::INNER_FRAMES + omitted_count);
    }
    (chain.into_iter().map(describe_frame).collect(), omitted_count)
}

fn describe_frame(CodeSite { site, sites, .. }: CodeSite) -> Frame {
    Frame {
        file: sites.files.get(site.file as usize).cloned().unwrap_or_default(),
        line: site.line,
        column: site.column,
        label: site.label.map(|label| sites.labels[label as usize].clone()),
        procedure: site.procedure.map(|procedure| sites.procedures[procedure as usize].clone()),
    }
}
