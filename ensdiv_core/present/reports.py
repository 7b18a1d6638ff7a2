from ensdiv_core.present.decision.report import with_decision as with_decision
from ensdiv_core.present.search.report import search_report as search_report
from ensdiv_core.present.team.report import team_report as team_report
