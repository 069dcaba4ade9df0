"""What players and operators store in the accounts service."""

from .rpc import Caller

SCOPES = ["SCOPE_ADMIN", "SCOPE_EVENTS", "SCOPE_MODERATION", "SCOPE_TABLES"]


def set_up_players(first: Caller, second: Caller, third: Caller) -> None:
    first.call("PeopleService/UpdateProfile", profile={"avatarKey": "fox"})
    first.call("LimitService/SetLossLimit", period="LIMIT_PERIOD_DAY", amount=50_000)
    first.call("BonusService/ClaimBonus", kind="BONUS_KIND_DAILY")
    first.call("FriendService/SharePresence", shared=True)
    first.call("FriendService/RequestFriend", playerId=second.player_id)
    second.call("FriendService/AcceptFriend", playerId=first.player_id)
    third.call("FriendService/RequestFriend", playerId=first.player_id)
    third.call("AccountService/ChangeName", name="Renamed")
    second.call("PeopleService/ReportPlayer", playerId=third.player_id, kind="ABUSE_KIND_SPAM", comment="Again")


def administer(operator: Caller, player: Caller) -> Caller:
    """Gives a caller with a named key."""
    secret = operator.call("KeyService/CreateKey", name="sample", scopes=SCOPES)["secret"]
    keyholder = Caller(operator.channel, secret)
    keyholder.call("KeyService/CreateKey", name="revoked", scopes=["SCOPE_GRANTS"])
    keyholder.call("KeyService/RevokeKey", name="revoked", reason="Not needed")
    operator.call("AdminService/AdjustChips", player=player.player_id, amount=250, reason="A gift", operator="Ada")
    operator.call("AdminService/SetStudioFields", player=player.player_id, studioFields={"level": "7"})
    return keyholder
